from functools import partial

import streamlit as st


def show(name: str) -> None:
    st.title(name)


pages = [st.Page(partial(show, name), title=name, url_path=name) for name in ("First", "Second")]
st.navigation(pages, position="top").run()
