// Rules for the chain workloads of bounded programs. A chain is a queue, a lazy stream or a sliding
// window in which each node points to the next newer one, so one stale pointer retains every later
// node. A workload retains a node temporarily, releases it, and then advances the chain by several
// times the heap limit. The declarations define these nonterminals:
//
//   newNode, nodeSize  a node without a successor, and the bytes that it allocates
//   chainNode          a live node of the chain
//   advance            appends one node to the chain and removes the oldest
//   heldNode, release  the node that a holder retains, and a statement that overwrites it
//   holderState        an int that reads the holder, which keeps it live after `release`
#include "Grammar.h"

namespace dtiger {

std::span<const Production> getChainRules() {
  static constexpr Production rules[] = {
      {"chainTypeDeclaration", 1, R"($nodeTypeDeclaration
type nodes = array of node  type box = {item: node, count: int}
function getValue(n: node): int = n.value
function forceNext(n: node): node = (if n.next = nil then n.next := $newNode; n.next)
function skipNodes(n: node, count: int): node = (for i := 1 to count do n := forceNext(n); n))"},
      {"nodeTypeDeclaration", 2, R"(type node = {value: int, next: node}
`nodeSize: 16``newNode: node{value = checksum + 1, next = nil}`)"},
      {"nodeTypeDeclaration", 2, R"(type node = {text: string, value: int, next: node}
`nodeSize: 32``newNode: node{text = "node", value = checksum + 1, next = nil}`)"},
      {"nodeTypeDeclaration", 1, R"(type node = {next: node, data: ints, value: int}
function makeNode(v: int): node = node{next = nil, data = ints[3] of v, value = v + 1}
`nodeSize: 56``newNode: makeNode(checksum)`)"},
      {"stepCount", 1, "(2600000 / $nodeSize)"},
      {"stepCount", 1, "(zero + 2600000 / $nodeSize)"},

      {"chainDeclaration", 2, R"(var head := $newNode var tail := skipNodes(head, $chainLength)
`chainNode: head``chainNode: tail`
`advance: (tail.next := $newNode; tail := tail.next; head := head.next; hashInt(head.value))`)"},
      {"chainDeclaration", 1, R"(var head := $newNode var tail := skipNodes(head, $chainLength)
function rotateQueue() = let var last := $newNode
  in tail.next := last; tail := last; hashInt(head.value); head := head.next end
`chainNode: head``advance: rotateQueue()`)"},
      {"chainDeclaration", 2, R"(type queue = {head: node, tail: node}
function enqueue(q: queue) = let var last := $newNode in q.tail.next := last; q.tail := last end
function dequeue(q: queue): int = (q.head := q.head.next; q.head.value)
var q := let var first := $newNode in queue{head = first, tail = skipNodes(first, $chainLength)} end
`chainNode: q.head``chainNode: q.tail``advance: (enqueue(q); hashInt(dequeue(q)))`)"},
      {"chainDeclaration", 2, R"(var cursor := $newNode
`chainNode: cursor``advance: (cursor := forceNext(cursor); hashInt(cursor.value))`)"},
      {"chainDeclaration", 1, R"(var windowSize := $chainLength + 1 var newest := 0
var window := nodes[windowSize] of $newNode
function slideWindow() = let var last := forceNext(window[newest]) in
  newest := mod(newest + 1, windowSize); hashInt(window[newest].value); window[newest] := last end
`chainNode: window[newest]``chainNode: window[0]``advance: slideWindow()`)"},
      {"chainLength", 1, "1"},
      {"chainLength", 1, "9"},
      {"chainLength", 1, "zero + 700"},

      {"advanceLoop", 3, "for @i := 1 to $stepCount do $advance"},
      {"advanceLoop", 1, R"(for @i := 1 to $stepCount / 2 do
  ($advance;
   $advance))"},
      {"advanceLoop", 1, "for @i := 1 to $stepCount / 3 do for @j := 1 to 3 do $advance"},
      {"advanceLoop", 1, R"(let var @n := $stepCount
in while 1 do ($advance; @n := @n - 1; if @n = 0 then break) end)"},
      {"advanceLoop", 1,
       R"(let function @splitSteps(n: int) = if n > 50 then (@splitSteps(n / 2); @splitSteps(n - n / 2))
  else for @i := 1 to n do $advance
in @splitSteps($stepCount) end)"},
      {"advanceLoop", 1, R"(let function @repeatSteps(n: int) = if n > 0 then
  (for @i := 1 to 40 do $advance; @repeatSteps(n - 40))
in @repeatSteps($stepCount) end)"},

      // Statements that execute while a node is retained. The last rule triggers a collection, so
      // it exposes a missing root.
      {"whileHeld", 2, "$advance"},
      {"whileHeld", 2, "for @i := 0 to zero + 900 do $advance"},
      {"whileHeld", 1, "($advance; for @i := 0 to 90 do garbage := ints[3000] of @i)"},
      {"useHeld", 1, "$whileHeld; hashInt(getValue($heldNode))"},

      {"holderDeclaration", 4, "$localHolderDeclaration"},
      {"holderDeclaration", 2, R"(var @first := $chainNode
function @getNode(n: int): node =
  if n > 0 then (hashInt(getValue(@getNode(n - 1))); @getNode(n - 2)) else @first
`heldNode: @getNode(zero + 2)``release: @first := $replacementNode``holderState: @getNode(zero) = nil`)"},
      {"holderDeclaration", 2, R"(var @first := $chainNode
function @clearReference(n: int) = if n > 0 then (@clearReference(n - 1); @clearReference(n - 2)) else @first := nil
`heldNode: @first``release: @clearReference(zero + 2)``holderState: @first = nil`)"},
      {"holderDeclaration", 1, R"(var @box := box{item = $chainNode, count = 1}
function @getNode(): node = @box.item
`heldNode: @getNode()``release: @box.item := nil``release: @box := nil`
`holderState: @box <> nil & @box.item = nil`)"},
      // No nested function uses these variables.
      {"localHolderDeclaration", 3, R"(var @first := $chainNode
`heldNode: @first``release: @first := $replacementNode``holderState: @first = nil`)"},
      {"localHolderDeclaration", 1, R"(var @first := if zero = 0 then $chainNode else nil
`heldNode: @first``release: if zero = 0 then @first := nil``holderState: @first = nil`)"},
      {"localHolderDeclaration", 2, R"(var @box := box{item = $chainNode, count = 1}
`heldNode: @box.item``release: @box.item := $replacementNode``release: @box := nil`
`holderState: @box <> nil & @box.item = nil`)"},
      {"localHolderDeclaration", 1, R"(var @array := nodes[zero + 3] of $chainNode
`heldNode: @array[zero + 1]``release: for @i := 0 to 2 do @array[@i] := nil`
`release: @array := nodes[1] of nil``holderState: @array[0] = nil`)"},
      {"localHolderDeclaration", 1, R"(var @array := nodes[2] of nil
var @void := @array[1] := $chainNode
`heldNode: @array[1]``release: @array[1] := $replacementNode``holderState: @array[1] = nil`)"},
      {"replacementNode", 3, "nil"},
      {"replacementNode", 1, "$newNode"},

      // Computed from a node that is then released. Sinking it to its use would retain the node.
      {"heldResult", 2, "$heldNode = $chainNode"},
      {"heldResult", 1, "$heldNode <> nil"},
      {"heldResult", 1, "forceNext($heldNode) <> $chainNode"},
      {"heldResult", 1, "getValue($heldNode)"},
      {"heldResult", 1, "if $heldNode = $chainNode then 3 else 5"},

      // A statement that retains a node only while it executes.
      {"hold", 4, R"(let $holderDeclaration
in $useHeld end)"},
      {"hold", 2, R"(while 1 do let $holderDeclaration
in $useHeld; if zero = 0 then break end)"},
      {"hold", 2, R"(for @i := 0 to 5 do let $holderDeclaration
in $useHeld;
  let var @alias := $heldNode in if @i > zero then break; hashInt(@alias.value) end end)"},
      {"hold", 1, R"(let function @inspectNode(n: node, depth: int) =
  if depth > 0 then (@inspectNode(n, depth - 1); hashInt(n.value)) else $whileHeld
in @inspectNode($chainNode, zero + 3) end)"},
      {"hold", 1, R"(let function @inspectNode(n: node): node =
  let function @hashNode(d: int) = if d > 0 then (@hashNode(d - 1); hashInt(n.value); @hashNode(d - 2))
  in $whileHeld; @hashNode(zero + 2); n end
in @inspectNode($chainNode); () end)"},
      {"hold", 1, "hashInt($chainNode = ($whileHeld; $chainNode))"},
      {"hold", 1,
       "let var @box := box{item = $chainNode, count = ($whileHeld; 1)} in\n"
       "hashInt(@box.item.value) end"},
      {"hold", 1, R"(while 1 do
  hashInt(getValue(skipNodes($chainNode, ($whileHeld; if zero = 0 then break; 0)))))"},

      {"chainWorkload", 10, R"(let $chainDeclaration
in
  $holdAndAdvance;
  hashInt($chainNode.value)
end)"},
      {"chainWorkload", 1, "hashInt(getValue(skipNodes($newNode, $stepCount)))"},
      {"holdAndAdvance", 6, "($hold;\n $advanceLoop)"},
      {"holdAndAdvance", 1, "($hold;\n $hold;\n $advanceLoop)"},
      {"holdAndAdvance", 4, R"(let $holderDeclaration
in $useHeld; $release;
  $advanceLoop;
  hashInt($holderState)
end)"},
      {"holdAndAdvance", 3, R"(let $holderDeclaration
  var @result := ($whileHeld; $heldResult)
in $release;
  $advanceLoop;
  hashInt(@result); hashInt($holderState)
end)"},
      {"holdAndAdvance", 2, R"(let var @result := let $holderDeclaration
  in $whileHeld; $heldResult end
in $advanceLoop;
  if @result then print("true ")
end)"},
      // Before a declaration executes, its slot must not retain the previous iteration's value.
      {"holdAndAdvance", 2, R"(for @i := 0 to zero + 1 do
  let var @void := if @i = 1 then $advanceLoop
    $holderDeclaration
  in $useHeld end)"},
      {"holdAndAdvance", 2,
       R"(let function @advanceChain(depth: int) = if depth = 0 then $advanceLoop else
  ($hold;
   @advanceChain(depth - 1); hashInt(depth))
in @advanceChain(zero + 2) end)"},
      {"holdAndAdvance", 2, R"(let function @consumeNode(n: node): int = `heldNode: n`
  let var @result := ($whileHeld; $heldResult) in n := nil;
    $advanceLoop;
    @result end
in hashInt(@consumeNode($chainNode)) end)"},
      {"holdAndAdvance", 1, R"(let function @consumeNode(n: node) =
  let function @hashNode(d: int) = if d > 0 then (@hashNode(d - 1); hashInt(n.value); @hashNode(d - 2))
  in @hashNode(zero + 2); n := nil;
    $advanceLoop end
in @consumeNode($chainNode) end)"},

      // In these, a variable that is in scope points to an old node, but is no longer live.
      {"lastUseWorkload", 8, R"(let $chainDeclaration
in
  $lastUseAndAdvance;
  hashInt($chainNode.value)
end)"},
      {"lastUseWorkload", 1, R"(let var @first := $newNode
in hashInt(getValue(skipNodes(@first, $stepCount))) end)"},
      {"lastUseWorkload", 1, R"(let function @traverseChain(n: node, count: int): int =
  if count <= 0 then n.value else @traverseChain(forceNext(forceNext(forceNext(n))), count - 3)
in hashInt(@traverseChain($newNode, $stepCount)) end)"},
      {"lastUseWorkload", 1, R"(let
  function @traverseEven(n: node, count: int): int = if count <= 0 then n.value else @traverseOdd(forceNext(n), count)
  function @traverseOdd(n: node, count: int): int = (hashInt(n.value); @traverseEven(skipNodes(n, 9), count - 10))
in hashInt(@traverseEven($newNode, $stepCount)) end)"},
      {"lastUseWorkload", 1, R"(let function @traverseChain(n: node, depth: int) = if depth > 0 then
  let var @value := n.value in @traverseChain(skipNodes(n, $stepCount / 20), depth - 1); hashInt(@value) end
in @traverseChain($newNode, 20) end)"},
      {"lastUseAndAdvance", 2, R"(let $localHolderDeclaration
in $useHeld;
  $advanceLoop
end)"},
      {"lastUseAndAdvance", 2, R"(let $localHolderDeclaration
  var @result := ($whileHeld; $heldResult)
in $advanceLoop;
  hashInt(@result)
end)"},
      {"lastUseAndAdvance", 1, R"(let $localHolderDeclaration
in if zero = 0 then $advanceLoop
  else ($useHeld)
end)"},
      {"lastUseAndAdvance", 2, R"(let function @consumeNode(n: node, depth: int) = `heldNode: n`
  if depth > 0 then (@consumeNode(n, depth - 1); hashInt(depth)) else ($useHeld;
    $advanceLoop)
in @consumeNode($chainNode, zero + 2) end)"},
  };
  return rules;
}

} // namespace dtiger
