"""Reads 64-bit Mach-O files, and links them in memory as dyld does."""
import struct
import uuid

_SYMTAB, _ID_DYLIB, _SEGMENT, _UUID, _MAIN, _CHAINED_FIXUPS = 0x2, 0xD, 0x19, 0x1B, 0x80000028, 0x80000034


class Image:
    def __init__(self, path, slide):
        with open(path, "rb") as file:
            self.data = file.read()
        self.path, self.slide, self.segments, self.commands = path, slide, [], {}
        self.header = dict(zip(("magic", "cputype", "cpusubtype", "filetype", "ncmds", "sizeofcmds", "flags"),
                               struct.unpack_from("<7I", self.data)))
        at = 32
        for _ in range(self.header["ncmds"]):
            kind, size = struct.unpack_from("<II", self.data, at)
            self.commands[kind] = at + 8
            if kind == _SEGMENT:
                name, *numbers = struct.unpack_from("<16s4QI", self.data, at + 8)
                self.segments.append({"name": name.rstrip(b"\0").decode(),
                                      **dict(zip(("vmaddr", "vmsize", "fileoff", "filesize", "maxprot"), numbers))})
            at += size
        self.base = slide + next(segment["vmaddr"] for segment in self.segments if segment["name"] == "__TEXT")
        if _ID_DYLIB in self.commands:  # no file has that path, as with the shared cache, so LLDB reads it from memory
            self.path = self._text(self.commands[_ID_DYLIB] - 8 + self._numbers(_ID_DYLIB, "<I")[0])

    def _numbers(self, command, layout):
        return struct.unpack_from(layout, self.data, self.commands[command])

    def _text(self, at):
        return self.data[at:self.data.index(0, at)].decode()

    def main(self):
        return self.base + self._numbers(_MAIN, "<Q")[0]

    def exports(self):
        table, count, names = self._numbers(_SYMTAB, "<3I")
        return {self._text(names + name): value + self.slide
                for name, kind, value in struct.iter_unpack("<IB3xQ", self.data[table:table + 16 * count]) if kind == 0x0F}

    def fixups(self, exports):
        """Yield each pointer's address and value, from chains in the format DYLD_CHAINED_PTR_64."""
        if _CHAINED_FIXUPS not in self.commands:
            return
        header = self._numbers(_CHAINED_FIXUPS, "<I")[0]
        starts, imports, names = (header + offset for offset in struct.unpack_from("<3I", self.data, header + 4))
        for segment, offset in zip(self.segments, struct.unpack_from(f"<{len(self.segments)}I", self.data, starts + 4)):
            page_size, pages = struct.unpack_from("<4xH14xH", self.data, starts + offset) if offset else (0, 0)
            for page, first in enumerate(struct.unpack_from(f"<{pages}H", self.data, starts + offset + 22)):
                at, step = page * page_size + first, first != 0xFFFF
                while step:
                    word = struct.unpack_from("<Q", self.data, segment["fileoff"] + at)[0]
                    if word >> 63:
                        name = struct.unpack_from("<I", self.data, imports + 4 * (word & 0xFFFFFF))[0] >> 9
                        value = exports[self._text(names + name)] + (word >> 24 & 0xFF)
                    else:
                        value = self.slide + (word & (1 << 36) - 1) | (word >> 36 & 0xFF) << 56
                    yield self.slide + segment["vmaddr"] + at, value
                    step = 4 * (word >> 51 & 0xFFF)
                    at += step

    def describe(self):
        """As debugserver answers jGetLoadedDynamicLibrariesInfos."""
        return {"load_address": self.base, "mod_date": 0, "pathname": self.path, "mach_header": self.header, "segments": self.segments,
                "uuid": str(uuid.UUID(bytes=self._numbers(_UUID, "16s")[0])).upper(),
                "min_version_os_name": "macosx", "min_version_os_sdk": "15.0"}
