import streamlit as st

from adlab.ui.app.server import MIDDLEWARE, lifespan, main, on_error

app = st.App(main, lifespan=lifespan, middleware=MIDDLEWARE, on_script_error=on_error)
