import zipfile

import pytest


@pytest.fixture(scope="session")
def make_wheel():
    def make_wheel(folder, name, version="1.0", tag="py3-none-any", fields=()):
        stem = f"{name.replace('-', '_')}-{version}"
        metadata = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *fields]
        path = folder / f"{stem}-{tag}.whl"
        with zipfile.ZipFile(path, "w") as wheel:
            wheel.writestr(f"{stem}.dist-info/METADATA", "\n".join(metadata) + "\n")
            wheel.writestr(
                f"{stem}.dist-info/WHEEL",
                f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
            )
            wheel.writestr(f"{stem}.dist-info/RECORD", "")
        return path

    return make_wheel
