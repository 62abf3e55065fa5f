"""A real Redis run as a child process, so that `threerows serve` needs nothing installed."""

from threerows_services.redis.own.binary import find_redis_server
from threerows_services.redis.own.folder import data_folder, default_data_dir, disk_is_full, running_url
from threerows_services.redis.own.supervisor import own_redis, repair

__all__ = ["data_folder", "default_data_dir", "disk_is_full", "find_redis_server", "own_redis", "repair", "running_url"]
