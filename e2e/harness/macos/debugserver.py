"""Serves an emulated macOS program to one LLDB, in the packets of Apple's debugserver.

Usage: debugserver.py FOLDER_OF_LIBRARIES PROGRAM ARGUMENT...
"""
import glob
import json
import re
import socket
import sys

import kernel
import unicorn

_GENERIC = {"pc": "pc", "rip": "pc", "sp": "sp", "rsp": "sp", "fp": "fp", "rbp": "fp", "lr": "ra", "cpsr": "flags", "rflags": "flags",
            **{f"x{n}": f"arg{n + 1}" for n in range(8)},
            **{name: f"arg{n}" for n, name in enumerate(("rdi", "rsi", "rdx", "rcx", "r8", "r9"), 1)}}
_DWARF = {name: number for first, names in (
    (0, [*(f"x{n}" for n in range(29)), "fp", "lr", "sp", "pc", "cpsr"]), (64, [f"v{n}" for n in range(32)]),
    (0, [*"rax rdx rcx rbx rsi rdi rbp rsp".split(), *(f"r{n}" for n in range(8, 16)), "rip", *(f"xmm{n}" for n in range(16))]),
) for number, name in enumerate(names, first)}
_SIGUSR1 = 30  # the one signal that the programs survive


class Server:
    def __init__(self, connection, libraries, arguments):
        self.connection, self.received = connection, b""
        self.process = kernel.Process(arguments[0], libraries, arguments, lambda data: self.send("O" + data.hex()))
        self.registers = list(self.process.registers.values())

    def send(self, text):
        self.connection.sendall(b"$%b#%02x" % (text.encode(), sum(text.encode()) & 0xFF))

    def receive(self):
        while not (found := re.search(rb"\$([^#]*)#..|\x03", self.received)):
            self.received += self.connection.recv(1 << 16) or sys.exit()
        self.received = self.received[found.end():]
        return (found[1] or found[0]).decode("latin-1")

    def serve(self):
        while True:
            packet = self.receive()
            if packet == "QStartNoAckMode":
                self.connection.sendall(b"+")
            try:
                self.send(self.answer(packet))
            except unicorn.UcError:
                self.send("E08")

    def answer(self, packet):
        process, header = self.process, self.process.images[0].header
        if suffix := re.search(r";thread:(\w+);$", packet):
            packet = packet[:suffix.start()]
            process.select(self.thread(suffix[1]))
        name, rest = re.fullmatch(r"(qRegisterInfo|qThreadStopInfo|vCont;|_M|_m|[zZ]0|[mMpP]|[^:]*):?(.*)", packet, re.DOTALL).groups()
        numbers = [int(word, 16) for word in re.findall(r"\b[0-9a-f]+\b", rest)]
        if name in ("QStartNoAckMode", "QThreadSuffixSupported", "QListThreadsInStopReply", "_m", "D"):
            return "OK"
        if name in ("qHostInfo", "qProcessInfo"):
            base = "d" if name == "qHostInfo" else "x"
            return (f"pid:10e1;cputype:{header['cputype']:{base}};cpusubtype:{header['cpusubtype'] & 0xFF:{base}};"
                    "ostype:macosx;vendor:apple;os_version:15.0.0;endian:little;ptrsize:8;")
        if name == "qRegisterInfo":
            return self.describe_register(numbers[0]) if numbers[0] < len(self.registers) else "E45"
        if name == "jGetLoadedDynamicLibrariesInfos":
            images = json.dumps({"images": [image.describe() for image in process.images]}, separators=(",", ":"))
            return images.replace("}", "}]") if rest else "OK"
        if name in ("?", "qThreadStopInfo"):
            return self.stop(self.thread(rest) if rest else process.current)
        if name == "p":
            register = self.registers[numbers[0]]
            return process.get(register.name).to_bytes(register.size, "little").hex()
        if name == "P":
            process.set(self.registers[numbers[0]].name, int.from_bytes(bytes.fromhex(rest.partition("=")[2]), "little"))
            return "OK"
        if name == "m":
            return process.cpu.mem_read(*numbers).hex()
        if name == "M":
            process.cpu.mem_write(numbers[0], bytes.fromhex(rest.partition(":")[2]))
            return "OK"
        if name == "_M":
            return f"{process.allocate(numbers[0]):x}"
        if name in ("Z0", "z0"):
            (process.breakpoints.add if name == "Z0" else process.breakpoints.discard)(numbers[0])
            return "OK"
        if name == "vCont;" or re.fullmatch(r"c|C\w\w", name):
            return self.resume(rest or name)
        return {"qSupported": "PacketSize=20000", "vCont?": "vCont;c;C;s;S", "qC": f"QC{process.current.id:x}", "k": "X09",
                "qVAttachOrWaitSupported": "OK", "qGDBServerVersion": "name:debugserver;version:1600;"}.get(name, "")

    def thread(self, number):
        return next(thread for thread in self.process.threads if thread.id == int(number, 16))

    def describe_register(self, index):
        name, size, _ = self.registers[index]
        kind = "encoding:vector;format:vector-uint8;set:Floating Point Registers" if size == 16 \
            else "encoding:uint;format:hex;set:General Purpose Registers"
        more = f"generic:{_GENERIC[name]};" if name in _GENERIC else ""
        more += f"dwarf:{_DWARF[name]};ehframe:{_DWARF[name]};" if name in _DWARF else ""
        more += {"fp": "alt-name:x29;", "lr": "alt-name:x30;"}.get(name, "")
        return f"name:{name};bitsize:{8 * size};offset:{sum(each.size for each in self.registers[:index])};{kind};{more}"

    def resume(self, actions):
        process, stepping = self.process, {}
        for action in actions.split(";"):
            kind, signal, thread = re.fullmatch(r"(\w)(\w\w)?:?(\w*)", action).groups()
            if signal and int(signal, 16) != _SIGUSR1:
                return "X" + signal
            # With no thread named, it is also for those that have yet to start.
            for number in [int(thread, 16)] if thread else range(process.threads[0].id, process.threads[0].id + 8):
                stepping.setdefault(number, kind in "sS")
        if not process.run(stepping):
            self.receive()  # only an interrupt can come now
            process.interrupt()
        return self.stop(process.current) if process.exit_code is None else f"W{process.exit_code:02x}"

    def stop(self, thread):
        kind, code, subcode = thread.exception or (0, 0, 0)
        signal = subcode if code == kernel.SOFT_SIGNAL else {kernel.BREAKPOINT: 5, 0: 0}.get(kind, 0x90 + kind)
        reply = f"T{signal:02x}thread:{thread.id:x};threads:{','.join(f'{each.id:x}' for each in self.process.threads)};"
        reply += f"name:{thread.name};" if thread.name else ""
        return reply + (f"metype:{kind:x};mecount:2;medata:{code:x};medata:{subcode:x};" if kind else "")


def main():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"Listening on port {listener.getsockname()[1]}", flush=True)
        connection = listener.accept()[0]
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    Server(connection, sorted(glob.glob(f"{sys.argv[1]}/*.dylib")), sys.argv[2:]).serve()


main()
