@import dev.kindred.blog.web.Visit
@import gg.jte.Content
@param Visit visit
@param String title
@param Content content
@param String words = ""
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${title} · ${visit.site.title()}</title>
  <link rel="stylesheet" href="/blog.css">
  <link rel="icon" href="/icon.svg">
  <link rel="alternate" type="application/atom+xml" href="/feed.xml">
</head>
<body>
  <header class="site">
    <a class="brand" href="/"><img src="/icon.svg" alt="" width="28" height="28">${visit.site.title()}</a>
    <form role="search" action="/search">
      <input type="search" name="q" value="${words}" placeholder="Search" aria-label="Search" required>
    </form>
    <nav aria-label="Account">
      @if(visit.isSignedIn())
        <a class="user" href="/account">${visit.user()}</a>
        @if(visit.mayWrite())
          <a class="button" href="/entries/new">Write</a>
        @endif
      @else
        <a class="button quiet" href="${visit.signInLink()}">Sign in</a>
      @endif
    </nav>
  </header>
  <main>${content}</main>
  <footer class="site">
    <span>Plain JPA entities, kept in one key-value table by Kindred.</span>
    <a href="/feed.xml">Feed</a>
  </footer>
</body>
</html>
