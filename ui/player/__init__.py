"""The Playground's stage for one visitor, and what it asks for while the hand is moving."""
