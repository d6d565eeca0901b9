"""Bringing in a manuscript: files to blocks, blocks to chapters, chapters to scenes."""
