@import dev.kindred.blog.web.Field
@import dev.kindred.blog.web.Form
@import dev.kindred.blog.web.Visit
@import java.util.List
@import java.util.Map
@param Visit visit
@param Form form
@param String action
@param Map<String, String> carried
@template.layout(visit = visit, title = "Not saved yet", content = @`
  <h1>Not saved yet</h1>
  <form id="resume" method="post" action="${action}">
    @for(var field : carried.entrySet())
      <input type="hidden" name="${field.getKey()}" value="${field.getValue()}">
    @endfor
    @if(visit.isSignedIn())
      <p class="notice" role="alert">This form is from an earlier sign-in. You are now signed in as ${visit.user()}.</p>
      <input type="hidden" name="token" value="${visit.formToken()}">
      <button class="button">Send it as ${visit.user()}</button>
    @else
      <p class="notice" role="alert">Your sign-in has ended. Sign in again to send this form.</p>
      @template.field(form = form, field = Field.NAME, autocomplete = "username")
      @template.field(form = form, field = Field.PASSWORD, autocomplete = "current-password")
      <button class="button">Sign in and send</button>
    @endif
  </form>
  <section id="typed">
    @for(Field field : List.of(Field.TITLE, Field.BODY, Field.TAGS, Field.TEXT))
      @if(carried.containsKey(field.parameter()))
        @template.source(field, carried.get(field.parameter()))
      @endif
    @endfor
  </section>
`)
