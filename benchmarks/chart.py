"""Bar charts as one SVG. It paints its own background, so it is legible whatever the page around it."""

from collections.abc import Sequence
from html import escape

from benchmarks.figures import OURS, Figure, rounded

_PANEL_WIDTH, _HEADING_HEIGHT, _MARGIN = 480, 46, 20
_NAME_WIDTH, _BAR_WIDTH, _ROW_HEIGHT = 205, 190, 24
_STYLE = """
text { font: 13px system-ui, sans-serif; fill: #1f2328 }
.title { font-size: 15px; font-weight: 600 } .note { fill: #59636e }
.paper { fill: #fff; stroke: #d1d9e0 } .ours { fill: #2da44e } .peer { fill: #afb8c1 } .spread { stroke: #1f2328 }
@media (prefers-color-scheme: dark) {
  text { fill: #f0f6fc } .note { fill: #9198a1 } .spread { stroke: #f0f6fc }
  .paper { fill: #0d1117; stroke: #3d444d } .ours { fill: #238636 } .peer { fill: #59636e }
}
"""

Panel = tuple[str, str, Sequence[Figure]]
"""A title, a note, and one figure for each server."""


def draw(panels: Sequence[Panel]) -> str:
    """Two panels to a row. A bar is a median, and the line on it runs from the lowest round to the highest."""
    tops = [_MARGIN]
    for first in range(0, len(panels), 2):
        bars = max(len(figures) for _, _, figures in panels[first : first + 2])
        tops.append(tops[-1] + _HEADING_HEIGHT + bars * _ROW_HEIGHT + _MARGIN)
    width, height = 2 * _PANEL_WIDTH + _MARGIN, tops[-1]
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img">',
        "<title>Three Rows beside boardgame.io and Colyseus</title>",
        f"<style>{_STYLE}</style>",
        f'<rect class="paper" x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="8"/>',
    ]
    for number, panel in enumerate(panels):
        x, y = _MARGIN + number % 2 * _PANEL_WIDTH, tops[number // 2]
        parts += [f'<g transform="translate({x} {y})">', *_panel(*panel), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _panel(title: str, note: str, figures: Sequence[Figure]) -> list[str]:
    scale = _BAR_WIDTH / max(max(figure.samples) for figure in figures)
    parts = [f'<text class="title" y="14">{escape(title)}</text>', f'<text class="note" y="33">{escape(note)}</text>']
    for row, figure in enumerate(figures):
        y = _HEADING_HEIGHT + row * _ROW_HEIGHT
        low, high = (_NAME_WIDTH + scale * end(figure.samples) for end in (min, max))
        kind = "ours" if (figure.server or "").startswith(OURS) else "peer"
        parts += [
            f'<text y="{y + 15}">{escape(figure.server or "")}</text>',
            f'<rect class="{kind}" x="{_NAME_WIDTH}" y="{y}" width="{scale * figure.value:.1f}" height="20" rx="2"/>',
            f'<path class="spread" d="M{low:.1f} {y + 10}H{high:.1f}"/>',
            f'<text x="{high + 8:.1f}" y="{y + 15}">{rounded(figure.value)} {figure.unit}</text>',
        ]
    return parts
