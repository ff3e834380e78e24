"""The baseline: the Playground's first screen as a competent user would write it in plain Streamlit."""

from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st


@st.cache_data
def load() -> pd.DataFrame:
    return pd.read_csv(Path(__file__).parent.parent / "data" / "breast_cancer.csv")


st.set_page_config(layout="wide")
frame = load()
st.sidebar.selectbox("Dataset", ["Breast cancer"])
features = st.sidebar.multiselect("Features", list(frame)[:-1], ["mean radius", "mean texture"])
rate = st.sidebar.number_input("Learning rate", 1e-6, 100.0, 0.1, format="%g")
epochs = st.sidebar.number_input("Epochs", 1, 100_000, 500)

raw, y = frame[features].to_numpy(), (frame["diagnosis"] == "malignant").to_numpy(float)
random = np.random.default_rng(1)
test = random.random(len(y)) < 0.2
mean, sd = raw[~test].mean(axis=0), raw[~test].std(axis=0)
X = np.column_stack([np.ones(len(y)), (raw - mean) / sd])
parts = {"training": (X[~test], y[~test]), "test": (X[test], y[test])}
w = 0.01 * random.standard_normal(size=(X.shape[1],))
history: dict[str, list[tuple[float, ...]]] = {name: [] for name in parts}
for _ in range(epochs + 1):
    for name, (rows, classes) in reversed(parts.items()):
        p = 1 / (1 + np.exp(-rows @ w))
        loss = -np.mean(classes * np.log(p + 1e-12) + (1 - classes) * np.log(1 - p + 1e-12))
        history[name].append((loss, np.mean((p >= 0.5) == classes), np.mean((random.random(len(p)) < p) == classes)))
    w = w - rate * rows.T @ (p - classes) / len(p)

across, up = (np.linspace(raw[:, place].min(), raw[:, place].max(), 64) for place in (0, 1))
z = w[0] + w[1] * (across - mean[0]) / sd[0] + w[2] * (up[:, None] - mean[1]) / sd[1]
surface = go.Figure(go.Contour(x=across, y=up, z=1 / (1 + np.exp(-z)), showscale=False))
for label in (0, 1):
    surface.add_scatter(x=raw[y == label, 0], y=raw[y == label, 1], mode="markers")
losses, accuracies = go.Figure(), go.Figure()
for name, recorded in history.items():
    curves = np.array(recorded).T
    losses.add_scatter(y=curves[0], name=name)
    accuracies.add_scatter(y=curves[1], name=f"{name}, threshold").add_scatter(y=curves[2], name=f"{name}, sampled")
left, right = st.columns(2)
for column, figure, height in ((left, surface, 520), (right, losses, 250), (right, accuracies, 250)):
    column.plotly_chart(
        figure.update_layout(height=height, meta=f"{rate:g} {epochs}"), key=f"chart {height} {figure is losses}"
    )
