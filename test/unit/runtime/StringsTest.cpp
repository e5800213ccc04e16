// Tests the string operations, with std::string as the reference implementation.
#include "TestHeap.h"

#include <catch2/catch.hpp>

namespace dtiger::runtime {
namespace {

int getSign(int number) { return (number > 0) - (number < 0); }

/// Replaces a string with the result of `update`, `stepCount` times. Returns the total size of the
/// buffers that held it.
template <typename Callback>
size_t measureBufferBytes(TestHeap &heap, size_t stepCount, Callback update) {
  String &text = heap.roots.strings[0];
  size_t totalBytes = 0;
  const void *buffer = nullptr;
  for (size_t step = 0; step < stepCount; ++step) {
    text = update(text);
    const void *currentBuffer = heap.getBlockSpace().findContainingObject(text.bytes);
    if (currentBuffer != std::exchange(buffer, currentBuffer))
      totalBytes += heap.findObjectBytes(text.bytes).size();
  }
  return totalBytes;
}

} // namespace

TEST_CASE("strings match std::string, and existing values never change") {
  const unsigned seed = GENERATE(range(1U, 9U));
  CAPTURE(seed);
  RandomGenerator random(seed);
  TestHeap heap(seed % 2 * 3);
  auto &actual = heap.roots.strings;
  // The array is small, so that the same value is often extended twice.
  std::array<std::string, 6> model;

  for (unsigned step = 0; step < 8000; ++step) {
    const size_t targetIndex = random.generateIntegerBelow(model.size());
    const size_t sourceIndex =
        random.generateBoolOneIn(2) ? targetIndex : random.generateIntegerBelow(model.size());
    const size_t operandIndex = random.generateIntegerBelow(model.size());
    const std::string fragment =
        random.generateString(random.generateSize(random.generateBoolOneIn(20) ? 14 : 4));
    const size_t size = model[sourceIndex].size();
    const auto first = static_cast<int32_t>(random.generateIntegerBelow(size + 1));
    const auto count = static_cast<int32_t>(random.generateBoolOneIn(2)
                                                ? size - first
                                                : std::min(size - first, random.generateSize(10)));
    const std::string expectedSubstring = model[sourceIndex].substr(first, count);
    const auto assignResult = [&](String result, std::string expected) {
      actual[targetIndex] = result;
      model[targetIndex] = std::move(expected);
    };

    switch (size > 100'000 ? 0 : random.generateIntegerBelow(15)) {
    case 0:
      assignResult(tiger_substring(actual[sourceIndex], first, count), expectedSubstring);
      break;
    case 1:
      assignResult(tiger_concat(actual[sourceIndex], actual[operandIndex]),
                   model[sourceIndex] + model[operandIndex]);
      break;
    case 2:
      assignResult(tiger_concat(actual[operandIndex],
                                tiger_substring_view(actual[sourceIndex], first, count)),
                   model[operandIndex] + expectedSubstring);
      break;
    case 3: assignResult(heap.createLiteral(fragment), fragment); break;
    case 7:
      assignResult(tiger_concat_first(tiger_substring_view(actual[sourceIndex], first, count),
                                      actual[operandIndex], random.generateSize(12)),
                   expectedSubstring + model[operandIndex]);
      break;
    case 8:
      assignResult(tiger_append_int(
                       tiger_reserve_string(actual[sourceIndex], random.generateSize(12)), first),
                   model[sourceIndex] + std::to_string(first));
      break;
    case 9: // Removes a prefix and restores it.
      assignResult(tiger_concat(heap.createLiteral(model[sourceIndex].substr(0, first)),
                                tiger_substring(actual[sourceIndex], first, size - first)),
                   model[sourceIndex]);
      break;
    case 10: // Removes a suffix and restores it.
      assignResult(tiger_concat(tiger_substring(actual[sourceIndex], 0, first),
                                heap.createLiteral(model[sourceIndex].substr(first))),
                   model[sourceIndex]);
      break;
    case 4:
    case 5:
    case 6:
      assignResult(tiger_concat(actual[sourceIndex], heap.createLiteral(fragment)),
                   model[sourceIndex] + fragment);
      break;
    default:
      assignResult(tiger_concat(heap.createLiteral(fragment), actual[sourceIndex]),
                   fragment + model[sourceIndex]);
    }

    CAPTURE(step);
    for (size_t index = 0; index < model.size(); ++index)
      REQUIRE((toStringView(actual[index]) == model[index]));
    REQUIRE(getSign(tiger_compare(actual[targetIndex], actual[operandIndex])) ==
            getSign(model[targetIndex].compare(model[operandIndex])));
  }
}

TEST_CASE("comparison depends on every byte of a string, and on no byte after it") {
  TestHeap heap;
  for (int32_t leftSize = 0; leftSize < 20; ++leftSize) {
    for (int32_t rightSize = 0; rightSize < 20; ++rightSize) {
      for (size_t byteIndex = 0; byteIndex < 21; ++byteIndex) {
        const std::string originalText(21, 'a');
        const std::string modifiedText =
            std::string(originalText).replace(byteIndex, 1, 1, "\0\xff"[byteIndex % 2]);
        const String left = tiger_substring_view(heap.createLiteral(originalText), 0, leftSize);
        const String right = tiger_substring_view(heap.createLiteral(modifiedText), 0, rightSize);
        const int order = getSign(toStringView(left).compare(toStringView(right)));
        CAPTURE(leftSize, rightSize, byteIndex);
        REQUIRE(getSign(tiger_compare(left, right)) == order);
        REQUIRE(getSign(tiger_compare(right, left)) == -order);
        REQUIRE(tiger_equal(left, right) == (order == 0));
      }
    }
  }
}

TEST_CASE("empty and one-byte strings never allocate") {
  TestHeap heap;
  const String text = heap.createLiteral("\xff tiger");
  const String empty = tiger_substring(text, 7, 0);
  CHECK(tiger_ord(empty) == -1);
  CHECK(tiger_ord(tiger_substring(text, 0, 1)) == 255);
  CHECK(toStringView(tiger_concat(empty, tiger_substring_view(text, 2, 1))) == "t");
  CHECK(toStringView(tiger_concat(tiger_chr('x'), empty)) == "x");
  CHECK(toStringView(tiger_from_c_string("c")) == "c");
  CHECK(tiger_size(tiger_from_c_string(nullptr)) == 0);
  CHECK(heap.getBlockSpace().getUsedBytes() == 0);
}

TEST_CASE("growing or shrinking a string incrementally copies a linear number of bytes") {
  TestHeap heap;
  constexpr size_t stepCount = 50'000;
  const int32_t size = GENERATE(1, 8, 9, 40);
  const String fragment = heap.createLiteral(std::string(size, 'x'));
  const bool shouldAppend = GENERATE(true, false);
  const auto growString = [&](String text) {
    return shouldAppend ? tiger_concat(text, fragment) : tiger_concat(fragment, text);
  };
  const auto shrinkString = [&](String text) {
    return tiger_substring(text, shouldAppend ? size : 0, text.size - size);
  };
  CHECK(measureBufferBytes(heap, stepCount, growString) < 5 * stepCount * size);
  CHECK(measureBufferBytes(heap, stepCount, shrinkString) < 5 * stepCount * size);
}

TEST_CASE("a string that changes at both ends copies a linear number of bytes") {
  TestHeap heap;
  constexpr size_t stepCount = 20'000;
  const int32_t size = GENERATE(1, 9, 40);
  const String fragment = heap.createLiteral(std::string(size, 'x'));
  const auto append = [&](String text) { return tiger_concat(text, fragment); };
  const auto prepend = [&](String text) { return tiger_concat(fragment, text); };
  const auto removeFirst = [&](String text) {
    return tiger_substring(text, size, text.size - size);
  };
  const auto removeLast = [&](String text) { return tiger_substring(text, 0, text.size - size); };
  const auto checkSteps = [&](auto... steps) {
    const auto update = [&](String text) { return ((text = steps(text)), ...); };
    CHECK(measureBufferBytes(heap, stepCount, update) < 24 * stepCount * size);
  };
  SECTION("wrapping") { checkSteps(append, prepend); }
  SECTION("wrapping unevenly") { checkSteps(prepend, prepend, append); }
  SECTION("a queue, which grows and then rotates") {
    checkSteps(append, append, removeFirst);
    checkSteps(removeFirst, append);
  }
  SECTION("a reversed queue") { checkSteps(prepend, prepend, removeLast); }
  SECTION("pushing back what was removed") {
    checkSteps(append, removeLast, append, removeFirst, prepend);
  }
}

TEST_CASE("a short substring does not keep a large parent alive") {
  TestHeap heap;
  const String halfText = heap.createLiteral(std::string(megabyte, 'x'));
  String &text = heap.roots.strings[0];
  text = tiger_concat(halfText, halfText);
  const int32_t count = GENERATE(2, 9, 300, 100'000);
  SECTION("with one call of substring") { text = tiger_substring(text, 1000, count); }
  SECTION("with repeated halving") {
    while (text.size > count)
      text = tiger_substring(text, 0, std::max(count, text.size / 2));
  }
  SECTION("as a view appended to the empty string") {
    text = tiger_concat(heap.createLiteral(""), tiger_substring_view(text, 1000, count));
  }
  heap.collectGarbage(CollectionKind::Full);
  CHECK((toStringView(text) == std::string(count, 'x')));
  CHECK(heap.getBlockSpace().getUsedBytes() <= blockSize + 4 * static_cast<size_t>(count));
}

TEST_CASE("conversion to a C string and back preserves the bytes") {
  TestHeap heap(1);
  for (size_t size = 0; size < 40; ++size) {
    const std::string text(size, 'c');
    const char *copy =
        tiger_to_c_string(tiger_substring_view(heap.createLiteral(text + "more"), 0, size));
    heap.roots.references[0] = const_cast<char *>(copy);
    CHECK(copy == text);
    CHECK(toStringView(tiger_from_c_string(copy)) == text);
  }
}

} // namespace dtiger::runtime
