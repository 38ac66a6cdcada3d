import streamlit as st

from adlab.ui.app.server import lifespan, main, on_error

app = st.App(main, lifespan=lifespan, on_script_error=on_error)
