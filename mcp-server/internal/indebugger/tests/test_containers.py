"""Walks over hash tables and linked nodes, against the lists that they were built from."""
import random
import struct
import unittest

import support
from memory_image import BASE, Image

hash_tables, nodes, errors = support.load("values.hash_tables"), support.load("values.c_family.nodes"), support.load("errors")


def some_page(rng, length):
    start = rng.randrange(length + 1)
    return start, rng.randrange(length - start + 1)


class HashTables(unittest.TestCase):
    def test_any_page_of_the_full_slots(self):
        # A full slot's control byte has its high bit clear in Rust's tables, and set in Zig's.
        for is_full, full_bytes, free_bytes in ((hash_tables.HIGH_BIT_CLEAR, (0, 0x7F), (0x80, 0xFF)),
                                                (hash_tables.HIGH_BIT_SET, (0x80, 0xFF), (0, 1))):
            for seed in support.seeds(40):
                rng, image = random.Random(seed), Image()
                slots = 1 << rng.randrange(13)
                full = set(rng.sample(range(slots), rng.randrange(slots + 1)))
                control = image.store(bytes(rng.choice(full_bytes if slot in full else free_bytes) for slot in range(slots)))
                start, count = some_page(rng, len(full))
                found = hash_tables.full_slots(image.program, control, slots, is_full, start, count)
                self.assertEqual(found, sorted(full)[start:start + count], f"seed {seed}")

    def test_a_table_with_too_few_entries_is_corrupt(self):
        image = Image()
        with self.assertRaises(errors.Corrupt):
            hash_tables.full_slots(image.program, image.store(b"\x80\0\0\0"), 4, hash_tables.HIGH_BIT_SET, 0, 2)

    def test_impossible_shapes_are_corrupt(self):
        hash_tables.check_shape(8, 8)
        for length, slots in ((9, 8), (1, 6), (1, 1 << 40)):
            with self.assertRaises(errors.Corrupt):
                hash_tables.check_shape(length, slots)


class LinkedNodes(unittest.TestCase):
    def setUp(self):
        self.image = Image()

    def scattered(self, rng, count):
        return [BASE + 32 * place for place in rng.sample(range(20_000), count)]

    def link(self, node, *words):
        self.image.program.write(node, struct.pack(f"<{len(words)}Q", *words))

    def chain(self, addresses, after_last=0):
        for node, following, previous in zip(addresses, [*addresses[1:], after_last], [0, *addresses]):
            self.link(node, following, previous)

    def tree(self, rng, addresses):
        """Build a search tree of libstdc++'s nodes: a colour, the parent, the left child and the right."""
        if not addresses:
            return 0
        middle = rng.randrange(len(addresses))
        self.link(addresses[middle], 0, 0, self.tree(rng, addresses[:middle]), self.tree(rng, addresses[middle + 1:]))
        return addresses[middle]

    def test_any_page_of_a_list_or_a_tree(self):
        program = self.image.program
        for seed in support.seeds(20):
            rng = random.Random(seed)
            addresses = self.scattered(rng, rng.randrange(1, 700))
            start, count = some_page(rng, len(addresses))
            want = addresses[start:start + count]
            self.chain(addresses)
            self.assertEqual(nodes.chain_length(program, addresses[0], 1000), len(addresses), f"seed {seed}")
            self.assertEqual(nodes.list_nodes(program, addresses[0], addresses[-1], len(addresses))(start, count), want, f"seed {seed}")
            self.assertEqual(nodes.tree_nodes(program, self.tree(rng, addresses), len(addresses))(start, count), want, f"seed {seed}")

    def test_a_cycle_is_corrupt(self):
        addresses = self.scattered(random.Random(0), 50)
        for back_to in (0, 20, 49):
            self.chain(addresses, addresses[back_to])
            with self.assertRaisesRegex(errors.Corrupt, "cycle"):
                nodes.chain_length(self.image.program, addresses[0], 1000)

    def test_a_long_walk_reads_in_blocks(self):
        addresses = self.scattered(random.Random(0), 10_000)
        self.chain(addresses)
        self.assertEqual(nodes.chain_length(self.image.program, addresses[0], 20_000), 10_000)
        self.assertLess(self.image.reads, 500)
