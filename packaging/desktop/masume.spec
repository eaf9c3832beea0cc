# PyInstaller's recipe for all three systems. build.py stages the source and runs it.

import os
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import copy_metadata

work = Path(os.environ["MASUME_WORK"])
source = work / "source"
files = [path.relative_to(source) for path in source.rglob("*") if path.is_file()]

found = Analysis(
    [str(Path(SPECPATH, "launch.py"))],
    pathex=[str(source)],
    # Commands and rule engines (masume.core.engines) are imported by name, so every module is listed.
    hiddenimports=[".".join(f.with_suffix("").parts).removesuffix(".__init__") for f in files if f.suffix == ".py"]
    # pyvips looks for its library by this name, and that for cffi's.
    + ["_libvips", "_cffi_backend"],
    datas=[
        *((str(source / file), str(file.parent)) for file in files if file.suffix != ".py"),
        *copy_metadata("masume"),
    ],
    # What libraries would use if it were installed, as it is beside the tests.
    excludes=["hypothesis", "matplotlib", "mypy", "pandas", "pytest", "scipy", "setuptools", "tkinter", "rich"],
)

# These plugins would bring in GTK and other libraries that Masume never uses.
unused = ("platformthemes/libqgtk", "egldeviceintegrations", "libqeglfs", "libqvnc", "libqpdf", "libqtvirtualkeyboard")
found.binaries = [each for each in found.binaries if not any(name in each[0] for name in unused)]
if sys.platform == "linux":
    system = {name: path for name, path, _kind in found.binaries if path.startswith(("/lib", "/usr/lib"))}
    own = [path for name, path, kind in found.binaries if name not in system or kind == "EXTENSION"]
    needed = {name for path in own for name, _path in get_imports(path)}
    found.binaries = [
        (name, path, kind)
        for name, path, kind in found.binaries
        if path in own or name in needed or name.startswith("libpython")
    ]
# An editable install records the folder that it was made from.
found.datas = [each for each in found.datas if Path(each[0]).name not in ("direct_url.json", "RECORD")]
found.datas = [each for each in found.datas if not each[0].endswith(".qm") or each[0].endswith("_ja.qm")]
(work / "binaries.txt").write_text("\n".join(each[1] for each in found.binaries), "utf-8")

code = PYZ(found.pure)


def program(name, console):
    icon = {"win32": str(work / "icon.ico"), "darwin": str(work / "icon.icns")}.get(sys.platform)
    return EXE(code, found.scripts, exclude_binaries=True, name=name, console=console, icon=icon)


# A Windows program either has a console or has none, so the commands get one of their own there.
programs = [program("masume", sys.platform == "linux")]
if sys.platform == "win32":
    programs.append(program("masume-cli", True))
folder = COLLECT(*programs, found.binaries, found.datas, name="Masume")

if sys.platform == "darwin":
    kind = "app.masume.map"
    BUNDLE(
        folder,
        name="Masume.app",
        icon=str(work / "icon.icns"),
        bundle_identifier="app.masume",
        version=metadata.version("masume"),
        info_plist={
            "NSHighResolutionCapable": True,
            "CFBundleLocalizations": ["en", "ja"],
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Masume map", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [kind]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": kind,
                    "UTTypeDescription": "Masume map",
                    "UTTypeConformsTo": ["public.json"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["masume"]},
                }
            ],
        },
    )
