@import gg.jte.Content
@param String title
@param Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · Kindred Blog</title>
  <link rel="stylesheet" href="/blog.css">
  <link rel="icon" href="/icon.svg">
</head>
<body>
  <header class="site">
    <a class="brand" href="/"><img src="/icon.svg" alt="" width="28" height="28">Kindred Blog</a>
    <a class="button" href="/entries/new">Write</a>
  </header>
  <main>${content}</main>
  <footer class="site">Plain JPA entities, kept in one key-value table by Kindred.</footer>
</body>
</html>
