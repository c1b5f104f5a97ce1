defaults:
  extract: { title: h1, text: "::article" }
