"""The features, patterns and baseline that come with a board's geometry."""
