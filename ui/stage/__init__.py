"""The component that draws every chart."""
