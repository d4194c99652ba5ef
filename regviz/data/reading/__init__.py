"""The steps of `regviz.data.reader`: bytes → lines → grid → header and rows → cells → columns."""
