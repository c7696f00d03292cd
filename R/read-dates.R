date_pattern <- paste0(
  "^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?",
  "(?<a>\\d{4}|\\d\\d?|[a-z]{3,9})(?:st|nd|rd|th)?(?<sep>[-/. ]) ?",
  "(?<b>\\d\\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-/., ] ?(?<c>\\d{4}|\\d\\d?)",
  "(?:(?:t|,? )(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d(?:\\.\\d+)?))?",
  " ?(?<half>[ap]m)? ?(?:z|utc|gmt|(?<sign>[-+])(?<zone>\\d\\d):?(?<zone_minute>\\d\\d)?)?)?$"
)

# The groups of the pattern, one row per cell, with the `order` of the parts where it is evident.
date_parts <- function(cells) {
  cells <- tolower(cells)
  found <- regexpr(date_pattern, cells, perl = TRUE)
  start <- attr(found, "capture.start")
  parts <- matrix(substring(cells, start, start + attr(found, "capture.length") - 1),
                  ncol = ncol(start), dimnames = dimnames(start))
  parts <- as.data.frame(parts)
  first <- date_number(parts$a)
  second <- date_number(parts$b)
  year_first <- grepl("^\\d{4}$", parts$a)
  # 3.2.1 and 1.4.10 are versions, not dates.
  version <- parts$sep == "." & !year_first & nchar(parts$c) < 4 &
    nchar(parts$a) + nchar(parts$b) < 4
  parts$valid <- !is.na(first + second) & (year_first | nchar(parts$c) > 1) & !version
  parts$valid <- parts$valid & (parts$sep != " " | grepl("[a-z]", paste0(parts$a, parts$b)))
  parts$fixed <- NA_character_
  parts$fixed[grepl("[a-z]", parts$a)] <- "mdy"
  parts$fixed[grepl("[a-z]", parts$b)] <- "dmy"
  parts$fixed[year_first] <- "ymd"
  parts$hint <- ifelse(second > 12, "mdy", ifelse(first > 12 | parts$sep == ".", "dmy", NA))
  parts$hint[!is.na(parts$fixed) | !parts$valid] <- NA
  parts
}

date_number <- function(part) {
  months <- tolower(c(month.abb, month.name, "sept"))
  ifelse(grepl("^\\d+$", part), strtoi(part, 10L), c(1:12, 1:12, 9)[match(part, months)])
}

looks_like_date <- function(cells) {
  distinct <- unique(c(cells))
  distinct <- distinct[grepl(date_pattern, distinct, perl = TRUE, ignore.case = TRUE)]
  cells %in% if (length(distinct) > 0) distinct[date_parts(distinct)$valid]
}

date_evidence <- function(column, parts = date_parts(column$cells)) {
  as.character(parts$hint[!is.na(parts$hint)])
}

parse_dates <- function(column, how) {
  parts <- date_parts(column$cells)
  order <- ifelse(is.na(parts$fixed), how$date_order %||% choose_date_order(column, parts, how),
                  parts$fixed)
  numbers <- cbind(date_number(parts$a), date_number(parts$b), date_number(parts$c))
  pick <- function(letter) numbers[cbind(seq_along(order), regexpr(letter, order, fixed = TRUE))]
  year <- pick("y")
  year <- year + ifelse(year < 69, 2000, ifelse(year < 100, 1900, 0))
  dates <- as.Date(paste(year, pick("m"), pick("d")), "%Y %m %d")
  seconds <- seconds_of_day(parts)
  wrong <- which(!is.na(column$cells) & (is.na(dates) | is.na(seconds) | !parts$valid))
  if (length(wrong) > 0) {
    abort_cell(column, wrong[1], "is not a date like the others.",
               c(cell_remedy, "{.arg date_order} sets the order of day, month and year."), how)
  }
  if (all(parts$hour %in% c("", NA)) || all(seconds == 0, na.rm = TRUE)) return(dates)
  .POSIXct(as.double(dates) * 86400 + seconds, "UTC")
}

choose_date_order <- function(column, parts, how) {
  evidence <- date_evidence(column, parts)
  if (length(evidence) > 0) return(commonest(evidence))
  if (length(how$orders_seen) == 1) return(how$orders_seen)
  unsure <- which(parts$valid & is.na(parts$fixed) & date_number(parts$a) != date_number(parts$b))
  if (length(unsure) == 0) return("dmy")
  abort_cell(column, unsure[1], "could have the day or the month first.",
             "Set {.code date_order = \"dmy\"} or {.code date_order = \"mdy\"}.", how)
}

seconds_of_day <- function(parts) {
  value <- function(part) as.double(sub("^$", "0", part))
  hour <- value(parts$hour)
  hour <- ifelse(parts$half %in% c("am", "pm"), hour %% 12 + 12 * (parts$half == "pm"), hour)
  hour[hour > 24 | value(parts$minute) > 59 | value(parts$second) >= 61] <- NA
  zone <- ifelse(parts$sign == "-", -1, 1) * (60 * value(parts$zone) + value(parts$zone_minute))
  3600 * hour + 60 * (value(parts$minute) - zone) + value(parts$second)
}
