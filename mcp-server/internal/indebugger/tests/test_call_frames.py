import pathlib
import re
import subprocess
import tempfile
import unittest

import support

call_frames = support.load("dwarf.call_frames")

PROGRAM = """
#include <stdio.h>
#include <stdlib.h>
long work(long n, const char *text) {
    char room[n + 1];
    if (n > 900) abort();
    for (long i = 0; i < n; i++) room[i] = text[i] + printf("%ld", i);
    return n ? puts(room) + work(n - 1, text) : 7;
}
int main(int count, char **words) { return count > 3 ? 0 : (int)work(count, words[0]) + count; }
"""
REGISTERS = {"rbp": 6, "rsp": 7}


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


class CallFrames(unittest.TestCase):
    def test_each_rule_agrees_with_readelf(self):
        with tempfile.TemporaryDirectory() as folder:
            path = pathlib.Path(folder, "program")
            output("gcc", "-O2", "-fPIE", "-pie", "-xc", "-", "-o", path, input=PROGRAM)
            image, sections, listing = path.read_bytes(), output("readelf", "-SW", path), output("readelf", "-wF", path)
        header = int(re.search(r"\.eh_frame_hdr +\w+ +(\w+)", sections)[1], 16)
        table = call_frames.CallFrames(lambda address, size: image[address:address + size], header)
        rows = re.findall(r"^0*([1-9a-f]\w+) (r[sb]p)\+(\d+) +(.*)", listing, re.M)
        self.assertGreater(len(rows), 10)
        for address, register, offset, saved in rows:
            rule = table.rule_at(int(address, 16))
            self.assertEqual((rule.register, rule.offset), (REGISTERS[register], int(offset)), address)
            self.assertEqual(sorted(rule.saved.values()), sorted(map(int, re.findall(r"c(-\d+)", saved))), address)
