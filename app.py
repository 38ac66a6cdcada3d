import streamlit as st

from adlab.ui.app.server import MIDDLEWARE, lifespan, main, on_error
from adlab.ui.routes import ROUTES

app = st.App(main, lifespan=lifespan, middleware=MIDDLEWARE, routes=ROUTES, on_script_error=on_error)
