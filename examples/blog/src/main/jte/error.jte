@import io.javalin.http.HttpStatus
@param HttpStatus status
@param String message
@template.layout(title = status.getMessage(), content = @`
  <p class="label">Error ${status.getCode()}</p>
  <h1>${status.getMessage()}</h1>
  <p>${message}</p>
  <nav><a class="button quiet" href="/">Latest entries</a></nav>
`)
