"""Reads recovery copies, even while their editor runs."""

from diorama.editor.persistence.recovery_copy import CHANGES_SUFFIX, RecoveryCopy


def copies_in(data_folder):
    return [RecoveryCopy.read(file) for file in sorted(data_folder.rglob(f"*{CHANGES_SUFFIX}"))]
