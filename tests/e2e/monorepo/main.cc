[[gnu::visibility("default")]] int Call();

int main() { return Call(); }
