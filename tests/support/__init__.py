"""What the suites share, in folders by what it drives."""
