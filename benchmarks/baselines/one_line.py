import streamlit as st

st.metric("F1", 0.84)
