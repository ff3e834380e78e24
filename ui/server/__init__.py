"""What the web server does besides Streamlit's pages."""
