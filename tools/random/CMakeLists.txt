add_executable(random-tiger Main.cpp Expander.cpp BoundedRules.cpp CallKernelRules.cpp
               ChainRules.cpp DeclarationRules.cpp ExpressionRules.cpp KernelRules.cpp
               LibraryRules.cpp LoopRules.cpp NestKernelRules.cpp ProgramRules.cpp
               StatementRules.cpp StringRules.cpp
               BoundedClosureRules.cpp ClassKernelRules.cpp ClassRules.cpp ClosureKernelRules.cpp
               ClosureRules.cpp ArrayKernelRules.cpp DispatchKernelRules.cpp)
