#include <array>
#include <atomic>
#include <complex>
#include <deque>
#include <forward_list>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <queue>
#include <set>
#include <sstream>
#include <stack>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

// An inline function has no code to call unless something keeps it.
#define KEPT __attribute__((used))
OPAQUE void escape(const void *address) { __asm__ volatile("" : : "r"(address) : "memory"); }

// Of<T> makes a random T, and prints one. A generated class does both itself.
template <class T, class = void> struct Of {
    static T make() { return T::make(); }
    static void show(const T &it) { it.show(); }
};
template <class T> OPAQUE T make() { return Of<T>::make(); }
template <class T> OPAQUE void show_object(const T &it) { Of<T>::show(it); }
// A number is passed by value, so that an optimiser can keep it in a register.
template <class T> inline void show(const T &it) {
    if constexpr (std::is_arithmetic_v<T>) Of<T>::show(it); else show_object(it);
}
template <class T> void fact(const char *path, const T &it) { put("?%s", path); show(it); }
template <class T> void part(const char *word, const T &it) { put("%s", word); show(it); }

// Only an outermost container may be long.
int nesting;
struct Length {
    int count = nesting == 0 && below(5) == 0 ? 10 + below(150) : below(nesting > 1 ? 3 : 6);
    int weight = count > 9 ? 2 : 1;
    Length() { nesting += weight; }
    ~Length() { nesting -= weight; }
};

template <class T> constexpr bool is_integer = std::is_integral_v<T> || std::is_same_v<T, __int128> || std::is_same_v<T, unsigned __int128>;
template <class T> constexpr bool is_wide_character = std::is_same_v<T, wchar_t> || std::is_same_v<T, char16_t> || std::is_same_v<T, char32_t>;

template <class T> struct Of<T, std::enable_if_t<is_integer<T>>> {
    static T make() {
        if (std::is_same_v<T, bool>) return below(2);
        return is_wide_character<T> ? (T)u"aZ7é日\n'"[below(7)] : (T)random_integer(8 * sizeof(T));
    }
    static void show(T n) {
        if (std::is_same_v<T, bool>) put_bool(n);
        else if (sizeof(T) == 1) put_byte(n);
        else if (is_wide_character<T>) put("char:%d", (int)n);
        else if ((T)-1 < 0) put_signed(n);
        else put_unsigned(n);
    }
};

template <class T> struct Of<T, std::enable_if_t<std::is_floating_point_v<T>>> {
    static T make() { return random_float(); }
    static void show(T x) { if (sizeof x == 4) put_float(x); else if (sizeof x == 8) put_double(x); else put_extended(x); }
};

template <> struct Of<const char *> {
    static const char *make() { return random_text(); }
    static void show(const char *it) { put_bytes("text", it, strlen(it)); }
};

template <class Text> void show_text(const Text &it) {
    put_bytes("text", it.data(), it.size());
    fputc('(', truth);
    fact("%.size()", it.size());
    if (!it.empty()) fact("%[0]", it[0]);
    put(")");
}
template <> struct Of<std::string> {
    static std::string make() { return below(12) ? std::string(random_text()) : std::string("a\0" "1b", 4); }
    static void show(const std::string &it) { show_text(it); }
};
template <> struct Of<std::string_view> {
    static std::string_view make() { const char *text = random_text(); return {text, strlen(text) * 2 / 3}; }
    static void show(std::string_view it) { show_text(it); }
};
template <class C> struct Of<std::basic_string<C>, std::enable_if_t<is_wide_character<C>>> {
    static std::basic_string<C> make() {
        std::basic_string<C> it;
        for (int n = below(30); n > 0; n--) it += ::make<C>();
        return it;
    }
    // As UTF-8, with the length in code units as its part.
    static void show(const std::basic_string<C> &it) {
        put("text:");
        for (unsigned c : it) {
            if (c < 0x80) fprintf(truth, "%02x", c);
            else if (c < 0x800) fprintf(truth, "%02x%02x", 0xc0 | c >> 6, 0x80 | (c & 63));
            else fprintf(truth, "%02x%02x%02x", 0xe0 | c >> 12, 0x80 | (c >> 6 & 63), 0x80 | (c & 63));
        }
        fputc('(', truth);
        part("=%.size()", it.size());
        put(")");
    }
};
template <> struct Of<std::ostringstream> {
    static std::ostringstream make() { std::ostringstream it; it << random_text() << below(100); return it; }
    static void show(const std::ostringstream &it) { put_bytes("text", it.str().data(), it.str().size()); }
};

template <class C> void show_items(const char *kind, const C &all, bool is_indexed) {
    put("%s(", kind);
    int i = 0;
    for (const typename C::value_type &item : all) {
        if (is_indexed) put("=%%[%d]", i++);
        show(item);
    }
}
template <class C, bool is_indexed> struct Sequence {
    static C make() {
        C it;
        Length length;
        for (int n = 0; n < length.count; n++) {
            if constexpr (std::is_same_v<C, std::vector<typename C::value_type>>) it.push_back(::make<typename C::value_type>());
            else if (below(3)) it.push_back(::make<typename C::value_type>());
            else it.push_front(::make<typename C::value_type>());
        }
        if (length.count && below(3) == 0) it.pop_back();
        return it;
    }
    static void show(const C &it) {
        show_items("list", it, is_indexed);
        fact("%.size()", it.size());
        fact("%.empty()", it.empty());
        if (!it.empty()) fact<typename C::value_type>("%.back()", it.back());
        put(")");
    }
};
template <class T> struct Of<std::vector<T>> : Sequence<std::vector<T>, true> {};
template <class T> struct Of<std::deque<T>> : Sequence<std::deque<T>, true> {};
template <class T> struct Of<std::list<T>> : Sequence<std::list<T>, false> {};
template <class T> struct Of<std::forward_list<T>> {
    static std::forward_list<T> make() {
        std::forward_list<T> it;
        for (Length length; length.count > 0; length.count--) it.push_front(::make<T>());
        return it;
    }
    static void show(const std::forward_list<T> &it) { show_items("list", it, false); put(")"); }
};
template <class T, size_t N> struct Of<std::array<T, N>> {
    template <size_t... I> static std::array<T, N> each(std::index_sequence<I...>) { return {{((void)I, ::make<T>())...}}; }
    static std::array<T, N> make() { return each(std::make_index_sequence<N>()); }
    static void show(const std::array<T, N> &it) { show_items(sizeof(T) == 1 ? "chars" : "list", it, true); fact("%.size()", it.size()); put(")"); }
};
template <class A> struct Adapted : A {
    static A make() { return A(::make<typename A::container_type>()); }
    static void show(const A &it) { show_items("list", it.*&Adapted::c, false); fact("%.size()", it.size()); put(")"); }
};
template <class T> struct Of<std::stack<T>> : Adapted<std::stack<T>> {};
template <class T> struct Of<std::queue<T>> : Adapted<std::queue<T>> {};

template <class C, bool is_map, bool is_hashed, bool is_unique> struct Keyed {
    static C make() {
        C it;
        for (Length length; length.count > 0; length.count--) {
            if constexpr (is_map) it.emplace(::make<typename C::key_type>(), ::make<typename C::mapped_type>());
            else it.insert(::make<typename C::key_type>());
        }
        if (!it.empty() && below(3) == 0) it.erase(it.begin());
        return it;
    }
    static void show(const C &it) {
        put("%s%s(", is_hashed ? "hash" : "", is_map ? "map" : "set");
        for (auto &entry : it) {
            if constexpr (is_map) { ::show(entry.first); if (is_unique) put("=%%.at(#)"); ::show(entry.second); }
            else ::show(entry);
        }
        fact("%.size()", it.size());
        put(")");
    }
};
template <class K, class V, class L> struct Of<std::map<K, V, L>> : Keyed<std::map<K, V, L>, true, false, true> {};
template <class K, class V> struct Of<std::multimap<K, V>> : Keyed<std::multimap<K, V>, true, false, false> {};
template <class K, class V> struct Of<std::unordered_map<K, V>> : Keyed<std::unordered_map<K, V>, true, true, true> {};
template <class K, class V> struct Of<std::unordered_multimap<K, V>> : Keyed<std::unordered_multimap<K, V>, true, true, false> {};
template <class K> struct Of<std::set<K>> : Keyed<std::set<K>, false, false, true> {};
template <class K> struct Of<std::multiset<K>> : Keyed<std::multiset<K>, false, false, false> {};
template <class K> struct Of<std::unordered_set<K>> : Keyed<std::unordered_set<K>, false, true, true> {};

template <class A, class B> struct Of<std::pair<A, B>> {
    static std::pair<A, B> make() { return {::make<A>(), ::make<B>()}; }
    static void show(const std::pair<A, B> &it) { put("tuple("); part(".first", it.first); part(".second", it.second); put(")"); }
};
template <class... T> struct Of<std::tuple<T...>> {
    static std::tuple<T...> make() { return std::tuple<T...>{::make<T>()...}; }
    static void show(const std::tuple<T...> &it) {
        put("tuple(");
        int i = 0;
        std::apply([&](auto &...item) { ((put("=std::get<%d>(%%)", i++), ::show(item)), ...); }, it);
        put(")");
    }
};
template <class T> struct Of<std::optional<T>> {
    static std::optional<T> make() { return below(3) ? std::optional<T>(std::in_place, ::make<T>()) : std::optional<T>(); }
    static void show(const std::optional<T> &it) {
        if (it) { put("holder("); part("=*%", *it); } else put("word:nullopt(");
        fact("%.has_value()", it.has_value());
        put(")");
    }
};

// The compiler's own name for a type.
template <class T> OPAQUE std::string name_of() {
    std::string text = __PRETTY_FUNCTION__;
    size_t start = text.find("T = ") + 4;
    return text.substr(start, std::min(text.find(';', start), text.size() - 1) - start);
}
template <class... T> struct Of<std::variant<T...>> {
    using V = std::variant<T...>;
    static V make() {
        V (*makers[])() = {[] { return V(std::in_place_type<T>, ::make<T>()); }...};
        return makers[below(sizeof...(T))]();
    }
    template <class A> static void show_if(const A *held, size_t index) {
        if (held) { put("dynamic:%s(\t=std::get<%zu>(%%)", name_of<A>().c_str(), index); ::show(*held); }
    }
    static void show(const V &it) {
        (show_if(std::get_if<T>(&it), it.index()), ...);
        fact("%.index()", it.index());
        put(")");
    }
};

// A class with virtual functions makes and prints objects of the classes derived from it.
template <class T> T *make_new() {
    if constexpr (std::is_polymorphic_v<T> && !std::is_same_v<T, std::ostringstream>) return T::make_derived(); else return new T(make<T>());
}
template <class T> void show_pointer(const T *it) {
    if (!it) return (void)put("word:nullptr");
    put("%s:%p(\t=*%%", sizeof(T) == 1 && is_integer<T> ? "string" : "pointer", (void *)it);
    if constexpr (std::is_polymorphic_v<T> && !std::is_same_v<T, std::ostringstream>) it->show_derived(T::name); else show(*it);
    put(")");
}
template <class T> struct Of<T *> {
    // A second element ends a string.
    static T *make() {
        if constexpr (is_integer<T>) return below(6) ? new T[2]{::make<T>()} : nullptr; else return below(6) ? make_new<T>() : nullptr;
    }
    static void show(const T *it) { if (it) show_pointer(it); else put("word:NULL"); }
};
template <class T> struct Of<std::unique_ptr<T>> {
    static std::unique_ptr<T> make() { return std::unique_ptr<T>(below(6) ? make_new<T>() : nullptr); }
    static void show(const std::unique_ptr<T> &it) { show_pointer(it.get()); }
};

// The library does not tell how many weak pointers there are, so the number follows from the address.
inline int weak_count(const void *address) { return (uintptr_t)address / 16 % 5 / 3; }
template <class T> struct Of<std::shared_ptr<T>> {
    static std::shared_ptr<T> some() {
        std::shared_ptr<T> it;
        if constexpr (!std::is_polymorphic_v<T>) if (below(2)) it = std::make_shared<T>(::make<T>());
        if (!it) it.reset(make_new<T>());
        while (below(3) == 0) new std::shared_ptr<T>(it);
        if (weak_count(it.get())) new std::weak_ptr<T>(it);
        return it;
    }
    static std::shared_ptr<T> make() { return below(6) ? some() : nullptr; }
    static void show(const std::shared_ptr<T> &it) {
        if (!it) return show_pointer(it.get());
        put("counted:%ld,%d(\t=%%", it.use_count(), weak_count(it.get()));
        show_pointer(it.get());
        fact("%.use_count()", it.use_count());
        put(")");
    }
};
template <class T> struct Of<std::weak_ptr<T>> {
    static std::weak_ptr<T> make() {
        auto owner = Of<std::shared_ptr<T>>::some();
        if (below(3)) new std::shared_ptr<T>(owner);
        return owner;
    }
    static void show(const std::weak_ptr<T> &it) {
        const T *target = it.lock().get();
        if (!target) return (void)put("word:expired");
        put("counted:%ld,%d(", it.use_count(), weak_count(target) + 1);
        show_pointer(target);
        put(")");
    }
};
template <class T> struct Of<std::reference_wrapper<T>> {
    static std::reference_wrapper<T> make() { return *new T(::make<T>()); }
    static void show(std::reference_wrapper<T> it) { put("holder("); part("=%.get()", it.get()); put(")"); }
};
template <class T> struct Of<std::atomic<T>> {
    static std::atomic<T> make() { return ::make<T>(); }
    static void show(const std::atomic<T> &it) { put("holder("); part("=%.load()", it.load()); put(")"); }
};
template <class T> struct Of<std::complex<T>> {
    static std::complex<T> make() { return {::make<T>(), ::make<T>()}; }
    static void show(std::complex<T> it) { put("complex("); ::show(it.real()); ::show(it.imag()); put(")"); }
};
template <> struct Of<std::function<int(int)>> {
    static std::function<int(int)> make() { return below(2) ? twice : negated; }
    static void show(const std::function<int(int)> &it) { put("word:%s", it(1) == 2 ? "twice" : "negated"); }
};

