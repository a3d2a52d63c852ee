-- The index's words in order, to find those that begin alike.
CREATE VIRTUAL TABLE search_words USING fts5vocab (search, instance);
