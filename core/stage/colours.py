"""The colours of every chart."""

# Blue and orange stay apart for every common colour blindness. The var() colours follow the theme.
CLASS_COLOURS, CLASS_SHAPES = ("#2a84c6", "#e07b00"), ("circle", "triangle-up")
SURFACE = [
    [0, "rgba(42,132,198,0.32)"],
    [0.5, "rgba(42,132,198,0)"],
    [0.5, "rgba(240,150,20,0)"],
    [1, "rgba(240,150,20,0.34)"],
]
INK, MUTED, GRID, PAPER, ACCENT, SAMPLED = (
    f"var(--{n})" for n in ("ink", "muted", "grid", "paper", "accent", "sampled")
)
SAMPLED_BAND, ACCENT_BAND = "rgba(20,170,125,0.2)", "rgba(125,95,220,0.2)"
PIN_COLOURS = ("#d6458f", "#8a9a00", "#17a2b8", "#a9714b")
VEIL = "var(--veil)"


def faded(colour: str) -> str:
    """One of the theme's colours or a hex colour, made see-through."""
    if colour.startswith("var("):
        return colour.replace(")", "-faded)")
    return f"rgba({','.join(map(str, bytes.fromhex(colour[1:])))},0.3)"
