"""Draw all of the project's art and write it as extended templates.

python examples/art/build.py
"""

from pathlib import Path

import characters
import font
import iso
import items
import props
import tiles

HERE = Path(__file__).resolve().parent
SHIPPED = HERE.parents[1] / "glsprites" / "cli" / "art"

TEMPLATES = {
    SHIPPED / "tiles.png": tiles.sheet,
    SHIPPED / "props.png": props.sheet,
    SHIPPED / "characters.png": characters.sheet,
    SHIPPED / "items.png": items.sheet,
    SHIPPED / "cursor.png": items.cursor,
    SHIPPED / "font.png": font.sheet,
    HERE / "iso.png": iso.sheet,
}

if __name__ == "__main__":
    for path, draw in TEMPLATES.items():
        draw().save_template(path)
        print(path)
