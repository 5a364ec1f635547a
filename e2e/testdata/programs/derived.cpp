// Objects behind their base classes, for e2e/testdata/values/derived.cpp.tsv. With -DOTHER or -DBARE it is a second file.
struct Shape {
  virtual ~Shape() = default;
  virtual int sides() const { return 0; }
  int id = 1;
};
Shape *other_hidden(), *other_local(), *other_exported(), *undescribed();
// Its virtual table is in the file without debug information, so the others only declare it.
struct Widget {
  virtual ~Widget();
};
struct Handle;
Handle *opened();

#if defined(OTHER)
namespace {
struct Hidden : Shape { double other = 2.5; };
}
struct Exported : Shape { int exported = 8; };
static Shape *make() {
  struct Local : Shape { char letter = 'o'; };
  return new Local;
}
Shape *other_hidden() { return new Hidden; }
Shape *other_local() { return make(); }
Shape *other_exported() { return new Exported; }
#elif defined(BARE)
struct __attribute__((visibility("hidden"))) Secret : Shape { int unseen = 3; };
Shape *undescribed() { return new Secret; }
Widget::~Widget() = default;
struct Handle { Secret first; };
Handle *opened() { return new Handle; }
#else
namespace {
struct Hidden : Shape { int own = 7; };
}
static Shape *make() {
  struct Local : Shape { long number = 4; };
  return new Local;
}
namespace geometry {
template <class T, unsigned long N> struct Polygon : Shape { T corners[N] = {5}; };
}
struct Named {
  virtual const char *name() const { return "named"; }
  int tag = 6;
};
struct Label : Named { int length = 9; };  // has no method of its own
struct Badge : Named, Shape {
  int pin = 3;
  int twice() const { return 2 * pin; }
};

struct Button : Widget { int clicks = 2; };

struct Root {
  int root = 11;
  virtual ~Root() {}
};
struct Left : virtual Root { int left = 22; };
struct Right : virtual Root {
  int right = 33;
  Right() {
    Root *building = this;
    right += building->root; // @mark:building
  }
};
struct Both : Right, Left { int both = 55; };

int main() {
  Shape plain, *same = &plain, *hidden = new Hidden, *local = make(), *polygon = new geometry::Polygon<unsigned short, 2>;
  Shape *their_hidden = other_hidden(), *their_local = other_local(), *exported = other_exported(), *secret = undescribed();
  Label label;
  Badge badge;
  Named *named = &label;
  Shape &second = badge;
  Shape *stale = reinterpret_cast<Shape *>(&label);
  Widget *widget = new Button;
  Handle *handle = opened();
  Both both;
  Root *root = &both;
  Right &right = both;
  int Badge::*pin = &Badge::pin, Badge::*no_member = nullptr;
  int (Badge::*sides)() const = &Badge::sides, (Badge::*twice)() const = &Badge::twice, (Badge::*no_method)() const = nullptr;
  return 0; // @mark:stop
}
#endif
