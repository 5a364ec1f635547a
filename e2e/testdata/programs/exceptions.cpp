// Ends with the exception that its argument names.
#include <cstring>
#include <exception>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {
struct Hidden : std::logic_error {
  using std::logic_error::logic_error;
};
}
struct Tagged { long tag = 1; virtual ~Tagged() = default; };
struct Shared : Tagged, virtual std::exception {
  const char *what() const noexcept override { return "through a virtual base"; }
};

static void sealed() noexcept { std::vector<int>().reserve(-1); }

int main(int, char **argv) {
  auto is = [&](const char *name) { return !strcmp(argv[1], name); };
  if (is("hidden")) throw Hidden("out of sight");
  if (is("virtual")) throw Shared();
  if (is("text")) throw "plain text";
  if (is("string")) throw std::string("a string that is too long to be kept inline");
  if (is("number")) throw 2.5;
  if (is("library")) return std::stoi("x");
  if (is("noexcept")) sealed();
  if (is("thread")) std::thread([] { throw std::runtime_error("on a thread"); }).join();
  if (is("stored")) std::rethrow_exception(std::make_exception_ptr(std::range_error("kept for later")));
  try {
    throw std::runtime_error("once more");
  } catch (...) {
    throw;
  }
}
