#include <cstdio>
#include <string>
std::string greet() { return "hi"; }
struct User { std::string name() { return "u"; } };
int main() { puts(greet().c_str()); puts(User().name().c_str()); }

//%
//> start_debugging {"fileFullPath": "@program", "breakpoints": ["greet", "User::name"]}
//+ #0 greet
//> continue_execution
//+ #0 User::name
