"""Lists and tables of URLs, as people save them."""
