#error "This hook is for another release."
