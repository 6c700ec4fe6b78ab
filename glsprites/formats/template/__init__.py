"""The extended template: a picture whose walls describe the sprites between them."""
