@import dev.kindred.blog.domain.Entry
@import dev.kindred.blog.web.Visit
@import dev.kindred.datastore.Page
@import dev.kindred.datastore.patterns.ShardedCounter
@import java.util.Map
@param Visit visit
@param String heading
@param String link
@param String words
@param Page<Entry> page
@param Map<ShardedCounter, Long> counts
@template.layout(visit = visit, title = heading, words = words, content = @`
  <h1 class="label">${heading}</h1>
  @template.summaries(page.items(), counts)
  @if(page.items().isEmpty())
    <p class="empty">No entries were found.</p>
  @endif
  @if(page.hasMore() || visit.isPastFirstPage())
    <nav class="pager">
      @if(visit.isPastFirstPage())<a rel="first" href="${link}">First page</a>@endif
      @if(page.hasMore())<a rel="next" href="${link}&after=${page.next().toString()}">More entries</a>@endif
    </nav>
  @endif
`)
