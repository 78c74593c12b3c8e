@import dev.kindred.blog.web.Field
@import dev.kindred.blog.web.Form
@import dev.kindred.blog.web.Show
@import dev.kindred.blog.web.Visit
@param Visit visit
@param Form form
@template.layout(visit = visit, title = "Your account", content = @`
  <div class="narrow">
    <h1>${visit.user()}</h1>
    <form class="actions" method="post" action="/sign-out">
      @template.token(visit)
      <a class="button quiet" href="${Show.authorLink(visit.user())}">Your entries</a>
      <button class="button quiet">Sign out</button>
    </form>
    <section>
      <h2 class="label">Change your password</h2>
      <form class="card" method="post" action="/account">
        <input type="hidden" name="name" value="${visit.user()}">
        @template.token(visit)
        @template.field(form = form, field = Field.PASSWORD, autocomplete = "current-password")
        @template.field(form = form, field = Field.NEW_PASSWORD, hint = Form.SHORTEST_PASSWORD + " characters or more",
                        autocomplete = "new-password")
        <button class="button">Change, and sign out elsewhere</button>
      </form>
    </section>
  </div>
`)
