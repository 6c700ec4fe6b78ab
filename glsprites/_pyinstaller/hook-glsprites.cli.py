"""What the command line needs as well: the demo's art, and the versions that `doctor` prints."""

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

datas = collect_data_files("glsprites.cli") + copy_metadata("glsprites", recursive=True)
