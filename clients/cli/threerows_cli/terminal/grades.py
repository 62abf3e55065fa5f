"""The engine's grades, in colour."""

from rich.text import Text

from threerows_domain.analysis import Grade

_STYLES = {"good": "green", "inaccuracy": "cyan", "mistake": "bold yellow", "blunder": "bold red"}


def grade_text(grade: Grade, after: str = "") -> Text:
    return Text(grade.capitalize() + after, _STYLES.get(grade, ""))
