"""Installs conda-forge's Python for Windows in the folder that the argument names."""

import asyncio
import sys

from rattler import Platform, install, solve


async def fetch_python(folder: str) -> None:
    packages = await solve(["conda-forge"], ["python=3.11"], platforms=["win-64", "noarch"])
    await install(packages, folder, platform=Platform("win-64"), show_progress=False)


if __name__ == "__main__":
    asyncio.run(fetch_python(sys.argv[1]))
