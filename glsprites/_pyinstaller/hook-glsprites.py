"""What any program needs: the shaders, glfw's library, and modules that are loaded by name."""

from PyInstaller.utils.hooks import (
    can_import_module,
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
)

datas = collect_data_files("glsprites.shaders")
binaries = collect_dynamic_libs("glfw")
hiddenimports = [
    "glsprites.shaders",
    *collect_submodules("glcontext"),
    *filter(can_import_module, ["compression.zstd", "backports.zstd"]),  # For Tiled maps.
]
