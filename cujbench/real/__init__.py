"""The suite of real bugs: recipes that ship, and building a corpus from them."""
