"""Every module must load on the oldest Python that a debugger may bring."""
import importlib
import shutil
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import support


class Imports(unittest.TestCase):
    def import_copy(self):
        """Import the package as LLDB does. It is a copy, as that writes bytecode beside it."""
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        shutil.copytree(support.INDEBUGGER / "lldb", Path(folder.name, "installed"))
        for patch in (mock.patch.dict(sys.modules), mock.patch.object(sys, "path", [folder.name, *sys.path]),
                      mock.patch.object(sys, "meta_path", list(sys.meta_path))):
            patch.start()
            self.addCleanup(patch.stop)
        return importlib.import_module("installed")

    def test_this_is_the_oldest_python(self):
        self.assertEqual(sys.version_info[:2], (3, 9))

    def test_every_module_imports(self):
        folder = Path(self.import_copy().__file__).parent
        files = sorted(folder.rglob("*.py"))
        self.assertGreater(len(files), 1)
        for file in files:
            name = ".".join(file.relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__")
            with self.subTest(name):
                self.assertEqual(importlib.import_module(name).__file__, str(file))

    def test_a_launch_does_not_import_the_contract(self):
        self.assertTrue(callable(self.import_copy().register))
        self.assertNotIn("installed.operations.contract", list(sys.modules))

    def test_a_module_that_loads_later_has_its_bytecode_cached(self):
        folder = Path(self.import_copy().__file__).parent
        self.assertNotIn("installed.gates.keeper", list(sys.modules))
        importlib.import_module("installed.gates.keeper")
        self.assertEqual(len(list(folder.glob("bytecode/**/keeper.*.pyc"))), 1)

    def test_the_gdb_bridge_imports(self):
        self.assertTrue(callable(support.load_gdb_bridge().install))
