"""Prometheus metrics. No label takes a value that a user chose."""

_SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


class Metrics:
    """Made only if the operator asks for metrics, so that the others do not pay for them."""

    def __init__(self) -> None:
        # Imported late: the library decides, as it loads, whether it shares its figures between processes.
        from prometheus_client import Counter, Gauge, Histogram

        def seconds(name: str, meaning: str) -> Histogram:
            return Histogram(f"threerows_{name}_seconds", meaning, buckets=_SECONDS)

        self.commands = Counter("threerows_commands", "Commands, by accepted or the error code", ["outcome"])
        self.append = seconds("append", "From deciding a command until Redis holds its events")
        self.delivery = seconds("delivery", "From an event's time until this node has written it to its sockets")
        self.clock_lag = seconds("clock_lag", "From a deadline until the server acted on it")
        self.outbox_lag = seconds("outbox_lag", "From a table's end until histories and ratings show it")
        self.loop_lag = seconds("event_loop_lag", "How late the event loop runs a timer")
        self.sockets = Gauge("threerows_sockets", "Open sockets", multiprocess_mode="livesum")
        self.cached = Gauge("threerows_tables_cached", "Tables held in memory", multiprocess_mode="livesum")
        self.tables = Gauge("threerows_tables", "Open tables in the store", ["status"], multiprocess_mode="livemax")
        self.redis_up = Gauge("threerows_redis_up", "1 if every primary answers", multiprocess_mode="livemin")
        self.archive_backlog = Gauge(
            "threerows_archive_backlog", "Ended streams that wait for the journal", multiprocess_mode="livemax"
        )
        self.commands.labels("accepted")
