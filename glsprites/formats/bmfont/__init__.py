"""AngelCode's BMFont, in its text, XML and binary spellings."""
