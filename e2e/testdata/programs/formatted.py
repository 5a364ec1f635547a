"""LLDB formatters for formatted.cpp, as a user would write them."""


class Items:
    def __init__(self, value, _):
        self.value = value

    def num_children(self):
        return self.value.GetChildMemberWithName("count").GetValueAsUnsigned()

    def get_child_at_index(self, index):
        return self.value.GetChildMemberWithName("items").GetChildAtIndex(index)


class Broken(Items):
    def num_children(self):
        return self.value.GetChildMemberWithName("renamed").GetValueAsUnsigned()
