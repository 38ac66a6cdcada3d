from functools import partial

import streamlit as st

pages = [st.Page(partial(st.title, name), title=name, url_path=name) for name in ("First", "Second")]
st.navigation({"Group": pages}, position="top").run()
